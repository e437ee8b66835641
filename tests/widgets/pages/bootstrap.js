import "bootstrap";
import "bootstrap/dist/css/bootstrap.css";

document.body.innerHTML = `
  <div class=dropdown><button class="btn dropdown-toggle" data-bs-toggle=dropdown aria-expanded=false>Actions</button>
    <ul class=dropdown-menu><li><button class=dropdown-item data-bs-toggle=modal data-bs-target=#rename>Rename</button></ul></div>
  <div id=rename class="modal fade" tabindex=-1><div class=modal-dialog><div class=modal-content>
    <div class=modal-body><input class=form-control aria-label=Name value=Old></div>
    <div class=modal-footer><button class="btn btn-primary" data-bs-dismiss=modal>Done</button></div>
  </div></div></div>`;
let saved = null;
document.addEventListener("hidden.bs.modal", ({ target }) => (saved = target.querySelector("input").value));
window.state = () => saved;
