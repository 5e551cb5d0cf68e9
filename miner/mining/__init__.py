"""The algorithm: prepare the baskets, find the itemsets, derive the rules."""
