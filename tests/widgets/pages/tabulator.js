import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";

document.body.innerHTML = "<div id=table></div>";
const data = [{ part: "Bolts", stock: 14 }, { part: "Nuts", stock: 250 }, { part: "Washers", stock: 3 }];
const columns = [{ title: "Part", field: "part" }, { title: "Stock", field: "stock", sorter: "number", editor: "number" }];
const table = new TabulatorFull("#table", { data, columns, height: 200 });
window.state = () => table.getData("active").map(({ part, stock }) => [part, stock]);
