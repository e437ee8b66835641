import jQuery from "jquery";
import "select2/dist/css/select2.css";

document.body.innerHTML = `
  <p><label for=port>Port</label> <select id=port style="width: 200px"></select>
  <p><label for=labels>Labels</label> <select id=labels multiple style="width: 300px"><option>bug<option>docs<option>urgent</select>`;
const PORTS = ["Bergen", "Bremen", "Bremerhaven", "Brest"];
const processResults = (_, { term }) => ({ results: PORTS.filter((port) => port.startsWith(term)).map((text) => ({ id: text, text })) });
// Its remote data fails in a module's strict mode.
const script = Object.assign(document.createElement("script"), { src: "/node_modules/select2/dist/js/select2.js" });
script.onload = () => {
  jQuery("#port").select2({ placeholder: "Choose a port", minimumInputLength: 2, ajax: { url: "/delay?ms=150", delay: 100, processResults } });
  jQuery("#labels").select2();
};
window.jQuery = jQuery;
document.head.append(script);
window.state = () => [jQuery("#port").val(), jQuery("#labels").val()];
