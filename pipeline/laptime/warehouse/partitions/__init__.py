"""Building the models of single jobs in small databases of their own, here or on a cluster."""
