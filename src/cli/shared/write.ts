export { writing } from "../../io/write.js";
