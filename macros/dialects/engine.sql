{#
    What an engine calls things and how much it can take. Each warehouse overrides the entries that differ:

    double, integer, text   names of the 64-bit float, 64-bit integer and unbounded string types
    singles                 the names of the 32-bit float type
    materialized, inlined   the words between `as` and `(` that force a CTE to run once, or once per use
    fence                   a closing clause that stops the planner merging a CTE into its uses, and copying its expressions
    numbers_rows            true if `row_number() over ()` in a materialized CTE is cheap and is evaluated once;
                            otherwise rows are identified by a hash of their features
    packs_rows              true if `_pack_row` and `_unpack_row` work
    cheap_scans             true if a scan per column beats one scan with GROUPING SETS
    optimistic              true if checks cost more than arithmetic, so that wide scoring first tries without them.
                            That SQL needs silent overflow and underflow, [a, b][1] arrays, and aliases usable in their own select.
    analyzes                true if a new table needs ANALYZE before it is planned well
    nests_loops             true if the planner takes joins of CTEs for tiny, and compares every pair of their rows
    max_joins, max_terms    the largest wide scoring query that is quick: lookup joins, and features x classes
    max_columns             the features x classes beyond which a wide query cannot be written, even on request
#}
{% macro _engine() %}
    {% set engine = {
        'double': 'double precision', 'integer': 'bigint', 'text': 'varchar', 'singles': [],
        'materialized': '', 'inlined': '', 'fence': '',
        'numbers_rows': false, 'packs_rows': false, 'cheap_scans': false, 'optimistic': false, 'analyzes': false,
        'nests_loops': false, 'max_joins': 40, 'max_terms': 300, 'max_columns': 1000000,
    } %}
    {% do engine.update(adapter.dispatch('sqlbayes_engine', 'sqlbayes')()) %}
    {% do return(engine) %}
{% endmacro %}

{% macro default__sqlbayes_engine() %}
    {% do return({}) %}
{% endmacro %}


{# Sets the planner's options for the transaction in which dbt goes on to build this model. #}
{% macro _advise_planner() %}
    {% do adapter.dispatch('sqlbayes_advise_planner', 'sqlbayes')() %}
{% endmacro %}

{% macro default__sqlbayes_advise_planner() %}
    {% do return(none) %}
{% endmacro %}


{# `type` is 'double', 'integer' or 'text'. #}
{% macro _cast(expression, type) %}
    {% do return('cast(' ~ expression ~ ' as ' ~ sqlbayes._engine()[type] ~ ')') %}
{% endmacro %}


{% macro _unsupported(need, helper) %}
    {% do sqlbayes._error(
        'standard SQL cannot ' ~ need ~ ', and there is no helper for the ' ~ adapter.type() ~ ' adapter. '
        ~ 'Define the macro ' ~ adapter.type() ~ '__sqlbayes_' ~ helper ~ ' in your project.'
    ) %}
{% endmacro %}
