import L from "leaflet";
import "leaflet/dist/leaflet.css";

document.body.innerHTML = "<div id=map style='height: 400px; width: 600px'></div>";
const map = L.map("map").setView([50, 10], 6);
const icon = L.divIcon({ iconSize: [24, 24] });
const depot = L.marker([50.5, 10.5], { icon, title: "Depot" }).bindPopup("Open until 6 pm").addTo(map);
window.state = () => [map.getZoom(), depot.isPopupOpen(), map.getCenter().lng > 10.5];
