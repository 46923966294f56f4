import "./app/theme.css";
