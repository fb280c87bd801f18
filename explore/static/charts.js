// Draws each chart when it is first shown, and switches between tabs.
"use strict";

const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };

function drawShown() {
  for (const chart of document.querySelectorAll(".chart")) {
    if (chart.closest("[hidden]")) continue;
    if (chart.data) {
      Plotly.Plots.resize(chart); // the window may have changed while it was hidden
    } else {
      Plotly.newPlot(chart, { ...JSON.parse(chart.dataset.figure), config: CONFIG });
    }
  }
}

for (const tabs of document.querySelectorAll(".tabs")) {
  const buttons = [...tabs.querySelectorAll(".tab-bar button")];
  const pages = tabs.querySelectorAll(".cards");
  for (const chosen of buttons) {
    chosen.addEventListener("click", () => {
      buttons.forEach((button, place) => {
        button.setAttribute("aria-pressed", button === chosen);
        pages[place].hidden = button !== chosen;
      });
      drawShown();
    });
  }
}
drawShown();
