import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
document.body.innerHTML = "<div id=grid style='height: 400px; width: 700px'></div>";
const rowData = Array.from({ length: 200 }, (_, index) => ({ part: `Part ${index}`, stock: 1000 + index, shelf: "ABC"[index % 3] }));
const columnDefs = [{ field: "part" }, { field: "stock", editable: true }, { field: "shelf" }];
const grid = createGrid(document.getElementById("grid"), { rowData, columnDefs });
window.state = () => {
  const changed = [];
  grid.forEachNode(({ data }) => data.stock < 1000 && changed.push([data.part, data.stock]));
  return changed;
};
