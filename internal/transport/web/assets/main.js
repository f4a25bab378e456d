// Each page and form works without these scripts. They update pages in place, and add a few conveniences.
import "./conveniences.js";
import "./forms.js";
import { scheduleRefresh } from "./refresh.js";

scheduleRefresh();
