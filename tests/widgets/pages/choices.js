import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";

document.body.innerHTML = `<label id=name for=country>Country</label><select id=country><option>Chile<option>Guinea<option>Guinea-Bissau<option>Peru</select>`;
const choices = new Choices("#country", { labelId: "name" });
window.state = () => choices.getValue(true);
