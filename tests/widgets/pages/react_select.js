import { createRoot } from "react-dom/client";
import Select from "react-select";

const options = ["Red", "Dark red", "Green", "Blue"].map((label) => ({ value: label.toLowerCase(), label }));
const chosen = {};
window.state = () => chosen;
createRoot(document.body.appendChild(document.createElement("div"))).render(
  <>
    <Select aria-label="Trim" options={options} defaultValue={options[1]} onChange={({ value }) => (chosen.trim = value)} />
    <Select aria-label="Colors" options={options} isMulti onChange={(all) => (chosen.colors = all.map(({ value }) => value))} />
  </>,
);
