// The entry point `slotwise/project`: what an app shares with the commands.
export { loadModels, type ProjectModels } from "./load-models.js";
