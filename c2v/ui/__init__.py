"""What the pages share. No other part of c2v imports Streamlit or Plotly."""
