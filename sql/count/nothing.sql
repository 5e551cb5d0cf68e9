-- No rows: the counts of a pass whose candidates were all pruned.
select itemset_id, support_count from {{ table("l", 1) }} limit 0
