import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

document.body.innerHTML = `
  <sl-button id=edit>Edit</sl-button> <sl-switch>Notify me</sl-switch>
  <sl-dialog label=Parcel>
    <sl-input label=Name value=Old></sl-input>
    <sl-select label=Size hoist><sl-option value=s>Small</sl-option><sl-option value=l>Large</sl-option></sl-select>
    <sl-button id=save slot=footer>Save</sl-button>
  </sl-dialog>`;
const part = (name) => document.querySelector(name);
part("#edit").addEventListener("click", () => part("sl-dialog").show());
part("#save").addEventListener("click", () => part("sl-dialog").hide());
window.state = () => [part("sl-input").value, part("sl-select").value, part("sl-dialog").open, part("sl-switch").checked];
