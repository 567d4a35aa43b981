"""Portfolio Greedy Search: Churchill and Buro (2013), over the scripts and the tactician."""
