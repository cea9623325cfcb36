{#
    A cell type is what a column can become. Each has a file in this folder, and other macros ask it, as
    `feature.type` or `group.type`, in place of testing its name.
#}
{% macro _cell_types() %}
    {% do return({
        'category': sqlbayes._category_type(),
        'bin': sqlbayes._bin_type(),
        'pair': sqlbayes._pair_type(),
        'tokens': sqlbayes._tokens_type(),
        'number': sqlbayes._number_type(),
        'amount': sqlbayes._amount_type(),
    }) %}
{% endmacro %}


{#
    What it is:

    reads              the form in which its column is taken: 'number', 'category' or 'text'
    is_coded           true if its points are looked up by a code, and false if they come from a formula
    is_list            true if a row has many codes, which takes a table of its own
    is_binned          true if its code is a number's place among edges, so that codes have an order
    is_pair            true if its code is made of two other features' codes, and not read from a column
    has_integer_code   true if its code is a whole number, and not a text
    missing_code       the code of a missing cell in a feature that is marked `missing`, if it can have one: -1 among
                       integer codes, and `_missing_code()` among texts
    can_pair           true if it can be one side of a pair, and if `max_bands` merges its codes
    can_vanish         true if a cell may leave a class a probability of exactly zero, whatever the smoothing
    is_nonnegative     true if training refuses a cell below 0
    coefficients       the scorecard's columns beside `points`
    offset_column      the column of the scorecard to which `tune` adds a class's offset

    What it does, as macros that return SQL:

    value(column, feature, dialect)   the cell of a source's column: a double or a text
    term(x, formula, found)           the points that the cell x earns, or NULL if it is skipped. `formula` has an
                                      expression for each of `_formula_names`. `found` has the `points` of a known code,
                                      or their sum over a list, with the count of its `required` codes.
    is_unseen(x, match)               whether x counts in unseen_features, where `match` is NULL for a new code. None
                                      for a type whose cells never do.
    code_literal(code)                a stored code as a literal. None for a type that has no codes.
    shown(feature)                    a row's cell as the text that `explain` and the reasons show
    evidence(x)                       how many times the cell x takes the offset
    code_table(model, group)          CTEs ending in <group>_bins, with a row that describes each code. None for a
                                      type whose codes speak for themselves.
    code_names()                      the `category`, `bin_lower` and `bin_upper` under which reports list the code
                                      `codes.category`, with its row of the code_table at hand
    part(feature)                     the part of a pair's side in which the cell falls, if it `can_pair`
#}
{% macro _cell_type(
    reads, value, term, shown, is_coded=false, is_list=false, is_binned=false, is_pair=false, has_integer_code=false,
    missing_code=none, can_pair=false, can_vanish=false, coefficients=[], offset_column='points', is_unseen=none,
    code_literal=none, evidence=none, code_table=none, code_names=none, part=none, is_nonnegative=false
) %}
    {% do return({
        'reads': reads, 'is_coded': is_coded, 'is_list': is_list, 'is_binned': is_binned, 'is_pair': is_pair,
        'has_integer_code': has_integer_code, 'missing_code': missing_code, 'can_pair': can_pair,
        'can_vanish': can_vanish, 'is_nonnegative': is_nonnegative,
        'coefficients': coefficients, 'offset_column': offset_column,
        'value': value, 'term': term, 'is_unseen': is_unseen, 'code_literal': code_literal, 'shown': shown,
        'evidence': evidence or sqlbayes._counts_once, 'code_table': code_table,
        'code_names': code_names or sqlbayes._plain_code_names, 'part': part,
    }) %}
{% endmacro %}


{% macro _counts_once(x) %}
    {% do return(1) %}
{% endmacro %}


{# The `code_names` of a row that is listed under the expression `name`, and has no bounds. #}
{% macro _plain_code_names(name='codes.category') %}
    {% set null = sqlbayes._cast('null', 'double') %}
    {% do return({'category': sqlbayes._cast(name, 'text'), 'bin_lower': null, 'bin_upper': null}) %}
{% endmacro %}


{# The columns that a group's cells read from the scorecard's row that has no category. #}
{% macro _formula_names(model, group) %}
    {% if group.type.is_list %}
        {% do return(group.coefficients | reject('eq', 'shared') | list) %}
    {% endif %}
    {% do return(['points'] + group.coefficients if not group.type.is_coded or model.unseen == 'smooth' else []) %}
{% endmacro %}


{# The `formula` of a term whose numbers are the columns `names` of one table. #}
{% macro _formula_of(names, table) %}
    {% do return(dict(zip(names, sqlbayes._each(table ~ '.#', names)))) %}
{% endmacro %}


{% macro _cell(column, feature, dialect=none) %}
    {% do return(feature.type.value(column, feature, dialect)) %}
{% endmacro %}


{# 1 if the cell x counts in unseen_features, else 0; or none if it never does. #}
{% macro _unseen(group, x, match) %}
    {% if not group.type.is_unseen %}
        {% do return(none) %}
    {% endif %}
    {% do return('case when ' ~ group.type.is_unseen(x, match) ~ ' then 1 else 0 end') %}
{% endmacro %}


{# The column that `shown` reads. A number has one of its own, since a bin's cell may be moved to meet an edge. #}
{% macro _shown_column(feature) %}
    {% do return('number_' ~ feature.alias if feature.type.reads == 'number' else feature.input) %}
{% endmacro %}
