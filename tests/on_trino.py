"""The common tests that also run on Trino, where the smallest run takes many seconds."""

SQL_METHODS = ("auto", "sql", "setm", "bitmap", "unpruned")

# Each runs in one case: its first, or the first that has the word given after its name.
COMMON = """
    analysis/test_explain.py::test_with_every_option
    analysis/test_recommend.py::test_one_basket_and_a_table_of_them
    analysis/test_recount.py::test_with_every_option
    analysis/test_recount.py::test_items_and_keys_of_other_types
    analysis/test_report.py::test_on_each_engine
    analysis/test_together.py::test_a_number_is_the_same_item_in_any_type
    refining/test_commands.py::test_formats_and_odd_items
    refining/test_given.py::test_labels
    refining/test_listings.py::test_filters
    refining/test_mining.py::test_combined
    refining/test_mining.py::test_measures_at_their_edges
    refining/test_mining.py::test_redundant_beside_a_subset_that_is_not_adjacent
    sources/test_round_trip.py::test_a_file_into_each_engine
    sources/test_tables.py::test_baskets_in_a_column_of_text
    sources/test_tables.py::test_mistakes_are_named
    sources/test_tables.py::test_names_that_need_quotes
    sources/test_tables.py::test_numbers_become_ranges
    sources/test_tables.py::test_onehot_values
    test_cases.py::test_a_redundant_rule_on_a_tie
    test_cases.py::test_closed_and_maximal
    test_cases.py::test_nothing_frequent
    test_cli.py::test_every_command_on_each_engine
    test_lecture.py::test_database_d
    test_lecture.py::test_join_and_prune
    test_lecture.py::test_keep_all_shows_the_candidates_in_each_basket
    test_methods.py::test_resumed_with_every_option
    test_methods.py::test_the_papers_example_of_aprioritid
    test_methods.py::test_the_papers_example_of_waste
    test_profile.py::test_the_counts_and_nothing_left_behind
    test_properties.py::test_every_pass_and_rule
    test_recovery.py::test_a_signal_cancels_the_statement
    test_recovery.py::test_resume_needs_only_the_runs_own_tables
    test_recovery.py::test_what_a_dead_run_left_is_removed
    test_safety.py::test_query_runs_one_select_and_nothing_else
    test_safety.py::test_the_users_views_and_grants_survive_a_new_run
    test_schedulers.py::test_an_empty_result_does_not_replace_a_good_one
    test_script.py::test_a_script_that_fails_leaves_the_last_result
    test_script.py::test_it_leaves_the_views_of_a_live_run refined
    test_script.py::test_text_is_compared_exactly_whatever_the_collation
    test_store.py::test_a_limit_leaves_the_old_result_and_the_finished_passes
    test_store.py::test_a_name_that_collides_with_the_users_table_is_refused
    test_store.py::test_any_name_is_a_name
    test_store.py::test_keep_results
    test_store.py::test_the_printed_sql_runs_as_it_is
    test_synthetic.py::test_a_table_is_made_and_never_replaced
    test_values.py::test_a_compound_key_keeps_its_parts_apart
    test_values.py::test_text_is_exact
    test_values.py::test_values_keep_their_type_and_order decimal
"""


def chosen_cases(items):
    """Of pytest's items for Trino, those of the common tests that are to run."""
    in_sql = [item for item in items if item.callspec.params.get("method", "sql") in SQL_METHODS]
    for test, _, word in (line.strip().partition(" ") for line in COMMON.strip().splitlines()):
        cases = (item for item in in_sql if item.nodeid.startswith(f"tests/{test}["))
        yield from [item for item in cases if word in item.callspec.id][:1]
