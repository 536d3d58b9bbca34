# yaml-language-server: $schema=../../schemas/prompt.schema.json
# The persona of every support prompt. Change it, and `slotwise diff` shows each request that changes.
.agent:
  role: You work on the support desk of Acme Cloud.
  system:
    $include: ./tone.md
