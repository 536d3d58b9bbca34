import fc from "fast-check";

// FUZZ_RUNS and FUZZ_SEED turn the quick, seeded property tests into a long fuzz.
fc.configureGlobal({
  seed: Number(process.env.FUZZ_SEED ?? 2026),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
});
