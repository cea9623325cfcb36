{# Sorting the warehouses' many names for types into a few families. #}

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


{#
    What a type of the family 'other' holds, if a kind reads it: a 'date', a 'timestamp', a 'time', a 'list' of plain
    values or a 'name'.
#}
{% macro _other_sort(type) %}
    {% set unreadable = 'struct|map[<(]|row[(]|record|json|blob|binary|bytes|double|float|real|array.*array|\\]\\[' %}
    {% if modules.re.search(unreadable, type) and not type.startswith('enum') %}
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


{#
    A type's family: 'text', 'boolean', 'integer', 'double', 'single' (32-bit floats), 'fraction' (decimals) or 'other'.
#}
{% macro _type_family(type) %}
    {% set name = (type | lower).split('(')[0] | trim %}
    {% if '[' in type or '<' in type %}
        {% do return('other') %}
    {% elif name in ['text', 'string', 'varchar', 'character varying'] %}
        {% do return('text') %}
    {% elif name in ['boolean', 'bool'] %}
        {% do return('boolean') %}
    {% elif name in ['double', 'double precision', 'float64', 'float8'] %}
        {% do return('double') %}
    {% elif name == 'float4' or name in sqlbayes._single_types() %}
        {% do return('single') %}
    {% elif name in ['float', 'real', 'decimal', 'numeric', 'bignumeric', 'number', 'decfloat'] %}
        {% do return('fraction') %}
    {% elif name in ['integer', 'uinteger', 'int2', 'int4', 'int8', 'int64', 'long', 'short', 'byte']
        or (name.endswith('int') and name != 'point') %}
        {% do return('integer') %}
    {% endif %}
    {% do return('other') %}
{% endmacro %}


{% macro _is_numeric(family) %}
    {% do return(family in ['integer', 'double', 'single', 'fraction']) %}
{% endmacro %}


{% macro _is_moment(column) %}
    {% do return(sqlbayes._other_sort(column.type or '') in ['date', 'timestamp']) %}
{% endmacro %}
