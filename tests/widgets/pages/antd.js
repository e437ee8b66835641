import { Button, DatePicker, Form, InputNumber, message, Select } from "antd";
import { createRoot } from "react-dom/client";

const options = (names) => names.map((name) => ({ value: name.toLowerCase(), label: name }));
const save = (values) => {
  window.state = () => ({ ...values, day: values.day.format("YYYY-MM-DD") });
  message.success("Booking saved", 1.5);
};
createRoot(document.body.appendChild(document.createElement("div"))).render(
  <Form onFinish={save} style={{ width: 500 }}>
    <Form.Item label="Depot" name="depot"><Select options={options(Array.from({ length: 80 }, (_, index) => `Depot ${index}`))} /></Form.Item>
    <Form.Item label="Goods" name="goods"><Select mode="multiple" options={options(["Bolts", "Nuts", "Washers"])} /></Form.Item>
    <Form.Item label="Day" name="day"><DatePicker /></Form.Item>
    <Form.Item label="Pallets" name="pallets" initialValue={1}><InputNumber /></Form.Item>
    <Button htmlType="submit">Save</Button>
  </Form>,
);
