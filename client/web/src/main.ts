document.body.textContent = "drover";
