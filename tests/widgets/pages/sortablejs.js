import Sortable from "sortablejs";

const list = (id, names) => `<ul id=${id} aria-label=${id} style="min-height: 60px; width: 200px; float: left">
  ${names.map((name) => `<li data-id=${name} style="padding: 12px; border: 1px solid; cursor: grab">${name}`).join("")}</ul>`;
document.body.innerHTML = list("todo", ["Wash", "Peel", "Chop", "Boil", "Serve"]) + list("done", ["Shop"]);
const lists = [...document.querySelectorAll("ul")].map((each) => Sortable.create(each, { group: "steps", animation: 300 }));
window.state = () => lists.map((each) => each.toArray());
