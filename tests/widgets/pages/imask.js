import IMask from "imask";

document.body.innerHTML = "<input id=phone aria-label=Phone value=5550000000><input id=amount aria-label=Amount>";
const phone = IMask(document.getElementById("phone"), { mask: "(000) 000-0000" });
const amount = IMask(document.getElementById("amount"), { mask: Number, thousandsSeparator: ",", radix: "." });
window.state = () => [phone.unmaskedValue, amount.typedValue];
