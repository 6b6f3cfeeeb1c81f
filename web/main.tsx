import "./styles/base.css";
import "./styles/parts.css";
import "./styles/lists.css";
import "./styles/live.css";
import "./styles/result.css";
import { render } from "preact";
import { App } from "./app.tsx";

render(<App />, document.body);
