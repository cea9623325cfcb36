{# Finding the columns of the user's table. #}

{% macro _is_relation(value) %}
    {% do return(value is defined and value is not string and value is not none and value.identifier is defined) %}
{% endmacro %}


{# Under --empty and --sample a ref renders as a subquery, which cannot be described. #}
{% macro _is_filtered(relation) %}
    {% do return(relation | string != relation.render()) %}
{% endmacro %}


{# The columns of a relation as {name: type}. Empty if it is not built or is ephemeral. #}
{% macro _types_of(relation) %}
    {% set types = {} %}
    {% if not relation.is_cte %}
        {% set table = relation.incorporate(limit=none, event_time_filter=none) if sqlbayes._is_filtered(relation) else relation %}
        {% for column in sqlbayes._describe(table) %}
            {% do types.update({column.name: column.dtype | lower}) %}
        {% endfor %}
    {% endif %}
    {% do return(types) %}
{% endmacro %}


{% macro _columns_of(relation) %}
    {% do return(sqlbayes._families(sqlbayes._types_of(relation))) %}
{% endmacro %}


{# {name: family} from {name: type}. #}
{% macro _families(types) %}
    {% set columns, families = {}, {} %}
    {% for name, type in types.items() %}
        {% if type not in families %}
            {% do families.update({type: sqlbayes._type_family(type)}) %}
        {% endif %}
        {% do columns.update({name: families[type]}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# What a type of the family 'other' holds, if a kind reads it: a 'date', a 'timestamp', a 'time', a 'list' of plain values or a 'name'. #}
{% macro _other_sort(type) %}
    {% if modules.re.search('struct|map[<(]|row[(]|record|json|blob|binary|bytes|double|float|real|array.*array|\\]\\[', type) and not type.startswith('enum') %}
        {% do return(none) %}
    {% endif %}
    {% for sort, pattern in [
        ('list', 'array|.*\\]$'), ('date', 'date$'), ('timestamp', 'timestamp|datetime'), ('time', 'time'),
        ('name', 'enum|uuid|char|bpchar|citext|user-defined'),
    ] %}
        {% if modules.re.match(pattern, type) %}
            {% do return(sort) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# 'text', 'boolean', 'integer', 'double', 'single' (32-bit floats), 'fraction' (decimals) or 'other'. #}
{% macro _type_family(type) %}
    {% set name = (type | lower).split('(')[0] | trim %}
    {% if '[' in type or '<' in type %}
        {% do return('other') %}
    {% elif name in ['text', 'string', 'varchar', 'character varying'] %}
        {% do return('text') %}
    {% elif name in ['boolean', 'bool'] %}
        {% do return('boolean') %}
    {% elif name in ['double', 'double precision', 'float64'] %}
        {% do return('double') %}
    {% elif name in sqlbayes._single_types() %}
        {% do return('single') %}
    {% elif name in ['float', 'real', 'decimal', 'numeric', 'bignumeric', 'number', 'decfloat'] %}
        {% do return('fraction') %}
    {% elif name in ['integer', 'uinteger', 'int64', 'long', 'short', 'byte'] or (name.endswith('int') and name != 'point') %}
        {% do return('integer') %}
    {% endif %}
    {% do return('other') %}
{% endmacro %}


{% macro _is_numeric(family) %}
    {% do return(family in ['integer', 'double', 'single', 'fraction']) %}
{% endmacro %}


{#
    Describes a `source` argument. `columns` (their families) and `types` are empty where dbt cannot see them, as for a CTE's name. `relation` is
    none unless `sql` names a table or a view.
#}
{% macro _source(source) %}
    {% set is_relation = sqlbayes._is_relation(source) %}
    {% if not is_relation and (source is not string or not source) %}
        {% do sqlbayes._error("source must be a ref(), a source() or a CTE's name, not '" ~ source ~ "'.") %}
    {% endif %}
    {% set types = sqlbayes._types_of(source) if is_relation else {} %}
    {% do return({
        'sql': source | string,
        'name': source.identifier if is_relation else source,
        'relation': source if is_relation and not source.is_cte and not sqlbayes._is_filtered(source) else none,
        'columns': sqlbayes._families(types),
        'types': types,
    }) %}
{% endmacro %}


{# The source's own spelling of a name: an exact match, or the only match that ignores case. None if absent. #}
{% macro _find_column(source, name) %}
    {% if name in source.get('aliases', {}) %}
        {% do return(source.aliases[name]) %}
    {% elif not source.columns %}
        {% do return(sqlbayes._fold_case(name) if modules.re.fullmatch('[a-z_][a-z0-9_]*', name) else name) %}
    {% elif name in source.columns %}
        {% do return(name) %}
    {% endif %}
    {% set matches = [] %}
    {% for candidate in source.columns if candidate.lower() == name.lower() %}
        {% do matches.append(candidate) %}
    {% endfor %}
    {% do return(matches[0] if matches | length == 1 else none) %}
{% endmacro %}


{# A column of the table aliased `source`. `role` says, for errors, what it was wanted for. #}
{% macro _column(source, name, role, numeric=false) %}
    {% set found = sqlbayes._find_column(source, name) %}
    {% if found is none %}
        {% do sqlbayes._error(
            source.name ~ " has no column '" ~ name ~ "' (" ~ role ~ ').'
            ~ (sqlbayes._suggestion(name, source.columns) or ' Add the column or correct the name.')
        ) %}
    {% endif %}
    {% set family = source.columns.get(found, 'unknown') %}
    {% if numeric and family != 'unknown' and not sqlbayes._is_numeric(family) %}
        {% do sqlbayes._error(
            "the column '" ~ name ~ "' of " ~ source.name ~ ' (' ~ role ~ ') is not numeric. '
            ~ 'Cast it to a number upstream, or use it as a categorical feature.'
        ) %}
    {% endif %}
    {% set quoted = sqlbayes._quote(found) %}
    {% do return({'name': found, 'quoted': quoted, 'sql': 'source.' ~ quoted, 'family': family, 'type': source.get('types', {}).get(found)}) %}
{% endmacro %}
