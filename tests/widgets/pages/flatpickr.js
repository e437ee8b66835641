import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

document.body.innerHTML = "<input aria-label=Arrival>";
const picker = flatpickr("input", { defaultDate: "2025-03-03" });
window.state = () => picker.selectedDates.map((date) => picker.formatDate(date, "Y-m-d"));
