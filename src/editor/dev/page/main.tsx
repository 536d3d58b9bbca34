// Starts the page. It takes its colours, notices and tables from the reports' style.
import { render } from "preact";
import { STYLE } from "../../../commands/report/html/style.js";
import { App } from "./app.js";

const reportStyle = document.createElement("style");
reportStyle.textContent = STYLE;
// It goes first, so that the page's own rules override it.
document.head.prepend(reportStyle);
render(<App />, document.body);
