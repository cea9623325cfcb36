"""How well `history` and `boost` predict from event tables, beside featuretools and LightGBM."""
