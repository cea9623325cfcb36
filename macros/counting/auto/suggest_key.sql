{#
    For programs. Returns a mapping for each column whose values recur as ids do, the likeliest key first:

    column               its name
    is_key               whether its rows are alike in most other columns, as a customer's visits are
    is_id                whether it is named like an id, or is text of many values
    is_measure           whether it is a number whose size says something about the label, and so a feature too
    agreeing, compared   in how many other columns its rows are alike, and of how many

    `features` are the columns to compare, by default those that `auto` would use. `exclude` cannot be the key.
#}
{% macro suggest_key(source, label, features=none, exclude=[]) %}
    {% if not execute %}
        {% do return([]) %}
    {% endif %}
    {% do sqlbayes._refuse_unknown('suggest_key', kwargs, ['features', 'exclude']) %}
    {% set source = sqlbayes._visible(source, 'suggest_key') %}
    {% if source is none %}
        {% do return([]) %}
    {% endif %}
    {% set taken = sqlbayes._roles(source, {
        'excluded': sqlbayes._names('exclude', exclude), 'the label': [sqlbayes._name('label', label)],
    }) %}
    {% set candidates = sqlbayes._key_candidates(source, label, taken) %}
    {% if not candidates %}
        {% do return([]) %}
    {% elif features is none %}
        {% set suggested = sqlbayes._suggestions(source, label, taken) | selectattr('kind') %}
        {% set features = suggested | map(attribute='column_name') | list %}
    {% endif %}

    {% set compared = [dict(sqlbayes._column(source, label, 'the label'), sort='label')] %}
    {% for name in sqlbayes._names('features', features) %}
        {% if compared | length > 30 %}
            {% break %}
        {% endif %}
        {% set column = sqlbayes._column(source, name, 'a feature') %}
        {% set sort = sqlbayes._sort_of(source, column.name) %}
        {% if sort not in [none, 'list'] and column.name not in compared | map(attribute='name') | list %}
            {% do compared.append(dict(column, sort=sort)) %}
        {% endif %}
    {% endfor %}

    {% set verdicts = [] %}
    {% set query = source.opening ~ sqlbayes._likeness_query(source, candidates, compared) %}
    {% for likeness in sqlbayes._numbers_of(query) | sort(attribute='slot') if likeness.pairs %}
        {% do verdicts.append(sqlbayes._key_verdict(candidates[likeness.slot | int - 1], likeness, compared)) %}
    {% endfor %}
    {# Ties keep the candidates' order. #}
    {% set verdicts = verdicts | sort(attribute='agreeing', reverse=true) | sort(attribute='is_measure') %}
    {% do return(verdicts | sort(attribute='is_id', reverse=true) | sort(attribute='is_key', reverse=true)) %}
{% endmacro %}


{#
    Up to eight columns of whole numbers or short texts, with 20 values or more that may recur. Each is sampled to
    about 2,000 rows: one in `id_step` of its ids, and only where few ids would be left, one in `row_step` of the rows.
#}
{% macro _key_candidates(source, label, taken) %}
    {% set sorts, candidates = {}, [] %}
    {% for name in source.columns if name not in taken %}
        {% set sort = sqlbayes._sort_of(source, name) %}
        {% if sort in ['number', 'text', 'name'] and (sorts | length < 60 or sqlbayes._is_named_like_id(name)) %}
            {% do sorts.update({name: sort}) %}
        {% endif %}
    {% endfor %}
    {% set profiles = sqlbayes._profiles(source, label, sorts) %}
    {% for name in sorts if name in profiles %}
        {% set profile = profiles[name] %}
        {% set may_recur = profile.different < profile.filled or profile.rows < profile.table_rows / 2 %}
        {% set is_short = sorts[name] == 'number' or profile.words < 5 %}
        {% if may_recur and is_short and not profile.fractions and profile.different >= 20
            and profile.filled >= profile.rows / 2 %}
            {# Good and Turing: the share of rows whose id occurs once is about the share of ids that a sample lacks. #}
            {% set seen = [1 - profile.singles / profile.filled, profile.rows / profile.table_rows] | max %}
            {% set ids = profile.different / seen %}
            {% set step = [profile.table_rows // 2000, 1] | max %}
            {% set id_step = [[ids // 200, 1] | max, step] | min | int %}
            {% do candidates.append(dict(
                sqlbayes._column(source, name, 'the key'), ids=ids, id_step=id_step, row_step=step // id_step,
                is_number=sorts[name] == 'number', is_named=sqlbayes._is_named_like_id(name),
                may_measure=sorts[name] == 'number' and profile.span > 1.2 * ids,
            )) %}
        {% endif %}
    {% endfor %}
    {% do return((candidates | sort(attribute='may_measure') | sort(attribute='is_named', reverse=true))[:8]) %}
{% endmacro %}


{#
    A row for each candidate's `slot`. Rows are lined up by id, and each is compared with the one before it:
    `within_<n>` is the mean distance in the nth compared column where they share the id, and `between_<n>` where they
    don't. Neighbouring ids are the yardstick because rows of nearly the same age or price are as alike as rows of
    the very same, and two customers with neighbouring numbers are not.
#}
{% macro _likeness_query(source, candidates, compared) %}
    {% set cells = sqlbayes._each('cell_#', range(1, compared | length + 1)) %}
    {% set texts = ['id'] + sqlbayes._each(sqlbayes._cast('#', 'text'), cells) %}
    {% set line = 'over (partition by slot order by id_number, ' ~ sqlbayes._byte_order('id') ~ ', draw)' %}
    {% set query %}{% call sqlbayes._query('likeness') %}
sqlbayes_sampled as (
    {% for candidate in candidates %}
    {% set id = sqlbayes._text_of(candidate.sql, candidate.family) %}
    {% set read = (compared + [candidate]) | map(attribute='quoted') | unique(case_sensitive=true) | list %}
    {{ 'union all' if not loop.first }}
    select
        {{ loop.index }} as slot, {{ 1 if candidate.is_named else 0 }} as is_named, {{ id }} as id,
        {{ sqlbayes._number_of(candidate.sql, candidate.family) if candidate.is_number
            else sqlbayes._cast('0', 'double') }} as id_number,
        {% for column in compared %}
        {{ sqlbayes._number_of(column.sql, column.family) if column.sort == 'number'
            else sqlbayes._text_of(column.sql, column.family) }} as cell_{{ loop.index }}{{ ',' if not loop.last }}
        {% endfor %}
    from ({{ sqlbayes._thinned(source, read, candidate.row_step) }}) as source
    where {{ sqlbayes._is_present(compared[0]) }} and {{ sqlbayes._is_present(candidate) }}
        {% if candidate.id_step > 1 %}
        and mod({{ sqlbayes._hash_integer("'key:' || " ~ id) }}, {{ candidate.id_step }}) = 0
        {% endif %}
    {% endfor %}
),

sqlbayes_numbered as (
    select spelled.*, row_number() over (partition by slot, content order by id) as copy_number
    from (select sampled.*, {{ sqlbayes._joined_key(texts) }} as content from sqlbayes_sampled as sampled) as spelled
),

{# Any column of a row that was loaded twice would pass for an id, so copies count only for one that is named so. #}
sqlbayes_drawn as (
    select
        hashed.*, row_number() over (partition by slot, id order by draw) as place,
        count(*) over (partition by slot, id) * 1e0 / count(*) over (partition by slot) as id_share
    from (
        select numbered.*, {{ sqlbayes._hash_integer('content || ' ~ sqlbayes._cast('copy_number', 'text')) }} as draw
        from sqlbayes_numbered as numbered
        where copy_number = 1 or is_named = 1
    ) as hashed
),

{# Five rows of each id are enough, and keep a common value from outvoting the rest. #}
sqlbayes_ranked as (
    select
        slot, id, id_number, draw, id_share,
        {% for column in compared %}
        {% if column.sort == 'number' %}
        percent_rank() over (partition by slot order by coalesce(cell_{{ loop.index }}, -1e300))
        {% else %}
        coalesce(cell_{{ loop.index }}, '')
        {% endif %}
            as value_{{ loop.index }},
        {% endfor %}
        percent_rank() over (partition by slot order by id_number) as id_rank,
        percent_rank() over (partition by slot order by {{ sqlbayes._byte_order('cell_1') }}) as label_rank
    from sqlbayes_drawn
    where place <= 5
),

sqlbayes_distances as (
    select
        slot, id_share, id_rank, label_rank,
        {% for column in compared %}
        {% set value = 'value_' ~ loop.index %}
        {% if column.sort == 'number' %}
        power({{ value }} - lag({{ value }}) {{ line }}, 2) as distance_{{ loop.index }},
        {% else %}
        case when {{ value }} = lag({{ value }}) {{ line }} then 0e0 else 1e0 end as distance_{{ loop.index }},
        {% endif %}
        {% endfor %}
        case when id = lag(id) {{ line }} then 1
            when id <> lag(id) {{ line }} then 0 end as is_same
    from sqlbayes_ranked
),

select
    slot, count(case when is_same = 1 then 1 end) as pairs, count(case when is_same = 0 then 1 end) + 1 as ids,
    {% for column in compared %}
    avg(case when is_same = 1 then distance_{{ loop.index }} end) as within_{{ loop.index }},
    avg(case when is_same = 0 then distance_{{ loop.index }} end) as between_{{ loop.index }},
    {% endfor %}
    max(id_share) as largest_share,
    avg(id_rank * label_rank) - avg(id_rank) * avg(label_rank) as covariance,
    var_pop(id_rank) * var_pop(label_rank) as variances
from sqlbayes_distances
group by slot
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# An entry of `suggest_key`, from a row of `_likeness_query`. #}
{% macro _key_verdict(candidate, likeness, compared) %}
    {% set votes = [] %}
    {% for column in compared %}
        {% set within, between = likeness['within_' ~ loop.index], likeness['between_' ~ loop.index] %}
        {% if between and column.name != candidate.name %}
            {# An intraclass correlation of a half. Any good category says that much of the label. #}
            {% set is_alike = within <= between * (0.1 if column.sort == 'label' else 0.5) %}
            {# Visits differ in their dates and numbers, and may in their labels, so those never count against. #}
            {% set abstains = column.sort in ['label', 'date', 'timestamp', 'time'] or within > 1.2 * between %}
            {% do votes.append(is_alike) if is_alike or not abstains %}
        {% endif %}
    {% endfor %}
    {% set agreeing = votes | select | list | length %}
    {# A category that is taken for the key is lost as a feature, so one that could be a category must show more. #}
    {% set least = 3 if not candidate.is_named else 1 if votes | length == 1 else 2 %}
    {% set share = 1 / 2 if candidate.is_named or candidate.ids >= 100 else 2 / 3 %}
    {% set recurs = likeness.pairs >= [20, likeness.ids / 20 / candidate.row_step] | max %}
    {# A value that holds much of the table, as 0 does in a count, is nobody's id. #}
    {% set is_spread = likeness.largest_share <= 1 / 4 %}
    {# A rank correlation with the label, three standard errors from 0. #}
    {% set follows_label = likeness.covariance ** 2 * likeness.ids > 9 * likeness.variances %}
    {% do return({
        'column': candidate.name,
        'is_key': recurs and is_spread and agreeing >= least and agreeing >= share * votes | length,
        'is_id': candidate.is_named or (not candidate.is_number and candidate.ids >= 100),
        'is_measure': candidate.may_measure and not candidate.is_named and follows_label,
        'agreeing': agreeing,
        'compared': votes | length,
    }) %}
{% endmacro %}
