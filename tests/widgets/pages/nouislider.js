import { create } from "nouislider";
import "nouislider/dist/nouislider.css";

document.body.innerHTML = "<div id=price style='margin: 40px; width: 400px'></div>";
const handleAttributes = [{ "aria-label": "Lowest price" }, { "aria-label": "Highest price" }];
const slider = create(document.getElementById("price"), { start: [20, 80], step: 10, range: { min: 0, max: 100 }, handleAttributes });
window.state = () => slider.get(true);
