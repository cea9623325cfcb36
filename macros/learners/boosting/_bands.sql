{#
    Merging cells into bands, for `max_bands`. It works on the points, in each path and segment by itself. The
    merged points count as a round, and in later rounds a band's cells share one knot, so they stay equal.
#}

{# Merges the points of the best round so far. The `run` goes on from there, and forgets the rounds before. #}
{% macro _merge_into_bands(job, run) %}
    {% set scratch, changes = job.scratch, sqlbayes._changes_into_bands(job, run) %}
    {% do sqlbayes._store(scratch, 'slots', sqlbayes._slots_query(job, run)) %}
    {% do sqlbayes._store(scratch, 'bands', sqlbayes._bands_query(job)) %}
    {% do sqlbayes._store(scratch, 'knots', sqlbayes._knots_query(job, job.model, scratch.dictionary, scratch.bands)) %}
    {% do run.update({'best': run.priors, 'is_best': false, 'is_banded': true}) %}
    {% do sqlbayes._store_next_state(job, run, changes) %}
    {% do sqlbayes._record_round(job, run, sqlbayes._losses_after_step(job, run.state, sqlbayes._given_step(1))) %}
{% endmacro %}


{# The indexes of the features that have one code a row: bins and categories. #}
{% macro _banded_indexes(job) %}
    {% do return(job.model.features | selectattr('type.can_pair') | map(attribute='index') | list) %}
{% endmacro %}


{#
    cell, term, weight, points@ and `slot`, for the cells that are not missing. Slots are numbered from 1 in the order
    in which they are neighbours. A bin is one slot. Categories go by the class that they favour and then by their
    points, and those within a 128th of the range share a slot.
#}
{% macro _slots_query(job, run) %}
    {% set classes = job.fitted_classes %}
    {% set lowest, highest = 'min(top) over (partition by term)', 'max(top) over (partition by term)' %}
    {% set query %}{% call sqlbayes._query('slots') %}
{{ sqlbayes._gradients_of_rows(job, run) }}
{{ sqlbayes._gradients_summed_by_cell(job) }}
sqlbayes_cell_points as (
    select
        cells.cell as row_key, {{ 'classes.class_index,' if job.by_class }} term, code,
        coalesce(weight, 0) + 1e-6 as weight,
        {{ sqlbayes._for_classes(classes, 'coalesce(points@, 0) as points@') }}
    from {{ job.scratch.dictionary }} as cells
    {{ sqlbayes._for_each_class_row(job) }}
    left join {{ sqlbayes._points_after(job, run, 'best') }} as earned
        on earned.cell = cells.cell{{ ' and earned.class_index = classes.class_index' if job.by_class }}
    left join (
        select cell, sum({{ sqlbayes._all_classes(classes, 'hessian@') }}) as weight
        from sqlbayes_cell_gradients
        group by cell
    ) as weights on weights.cell = cells.cell
    where feature_index in ({{ sqlbayes._banded_indexes(job) | join(', ') }})
        and (code >= 0 or category <> {{ sqlbayes._literal(sqlbayes._missing_code()) }})
),
{{ sqlbayes._step('tops', 'cell_points', [sqlbayes._across(classes, 'max', 'points@') ~ ' as top']) }}
{{ sqlbayes._step('placed', 'tops', [
    sqlbayes._first_class(classes, 'points@ > top - 1e-9') ~ ' as favoured',
    'floor(127.37e0 * (top - ' ~ lowest ~ ') / (' ~ highest ~ ' - ' ~ lowest ~ ' + 1e-6)) as strength',
]) }}
select
    {{ sqlbayes._and_class(job, 'row_key as cell') }}, term, weight, {{ sqlbayes._for_classes(classes, 'points@') }},
    dense_rank() over (partition by term order by coalesce(code, 128 * favoured + strength)) as slot
from sqlbayes_placed
    {% endcall %}{% endset %}
    {% do return(query) %}
{% endmacro %}


{# cell and band, from 0. Each term's bands are written in as a text, with two digits for each slot. #}
{% macro _bands_query(job) %}
    {% set keys = sqlbayes._and_class(job, 'term, slot') %}
    {% set query %}
        select
            term, slot, sum(weight) as total,
            {{ sqlbayes._for_classes(job.fitted_classes, 'sum(weight * points@) / sum(weight) as mean@') }}
        from {{ job.scratch.slots }}
        group by {{ keys }}
        order by {{ keys }}
    {% endset %}
    {% set terms, columns = {}, {'banded_term': [0], 'digits': ["''"]} %}
    {% for row in run_query(query).rows %}
        {% set cells = row | map('float') | list %}
        {% set slots = terms.setdefault(cells[0] | int, []) %}
        {% do slots.append({'size': 1, 'weight': cells[2], 'points': []}) if slots | length < cells[1] %}
        {% do slots[-1].points.extend(cells[3:]) %}
    {% endfor %}
    {% for term, slots in terms.items() %}
        {% set digits = [] %}
        {% for band in sqlbayes._merged_neighbours(slots, job.constraints.max_bands) %}
            {% do digits.extend([('%02d' | format(loop.index0))] * band.size) %}
        {% endfor %}
        {% do columns.banded_term.append(term) %}
        {% do columns.digits.append("'" ~ digits | join ~ "'") %}
    {% endfor %}
select distinct cell, {{ sqlbayes._cast('substring(digits, cast(2 * slot - 1 as integer), 2)', 'integer') }} as band
from {{ job.scratch.slots }} as slots
inner join ({{ sqlbayes._constant_rows(columns) }}) as terms on banded_term = slots.term
{% endmacro %}


{# Ward's method on a line: joins the two neighbours whose merging moves the points least, until `limit` are left. #}
{% macro _merged_neighbours(slots, limit) %}
    {% set line = namespace(bands=slots, costs=sqlbayes._merging_costs(slots)) %}
    {% for merge in range([slots | length - limit, 0] | max) %}
        {% set place = line.costs.index(line.costs | min) %}
        {% set left, right = line.bands[place], line.bands[place + 1] %}
        {% set band = {'size': left.size + right.size, 'weight': left.weight + right.weight, 'points': []} %}
        {% for one, other in zip(left.points, right.points) %}
            {% do band.points.append((one * left.weight + other * right.weight) / band.weight) %}
        {% endfor %}
        {% set line.bands = line.bands[:place] + [band] + line.bands[place + 2:] %}
        {% set before = [place - 1, 0] | max %}
        {% set beside = sqlbayes._merging_costs(line.bands[before:place + 2]) %}
        {% set line.costs = line.costs[:before] + beside + line.costs[place + 2:] %}
    {% endfor %}
    {% do return(line.bands) %}
{% endmacro %}


{# The cost of merging each band with the next. Among equal points the lightest go first, which keeps bands even. #}
{% macro _merging_costs(bands) %}
    {% set costs = [] %}
    {% for left, right in zip(bands[:-1], bands[1:]) %}
        {% set squares = [1e-12] %}
        {% for one, other in zip(left.points, right.points) %}
            {% do squares.append((one - other) ** 2) %}
        {% endfor %}
        {% do costs.append(sqlbayes._significant(squares | sum / (1 / left.weight + 1 / right.weight), 8)) %}
    {% endfor %}
    {% do return(costs) %}
{% endmacro %}


{# sqlbayes_changes by which a step of 1 leads to the best round's points, with a band's cells at their mean. #}
{% macro _changes_into_bands(job, run) %}
{% set classes, keys = job.fitted_classes, sqlbayes._and_class(job, 'cell') %}
{% set in_band = 'over (partition by ' ~ sqlbayes._and_class(job, 'term, band') ~ ')' %}
{% set to_mean %}sum(weight * points@) {{ in_band }} / sum(weight) {{ in_band }} - points@{% endset %}
sqlbayes_parts as (
    select {{ keys }}, {{ sqlbayes._for_classes(classes, '-points@ as part@') }}
    from {{ sqlbayes._points_after(job, run, 'latest') }} as latest
    union all
    select {{ keys }}, {{ sqlbayes._for_classes(classes, 'points@') }}
    from {{ sqlbayes._points_after(job, run, 'best') }} as best
    union all
    select slots.{{ keys }}, {{ sqlbayes._for_classes(classes, to_mean) }}
    from {{ job.scratch.slots }} as slots
    inner join {{ job.scratch.bands }} as bands on bands.cell = slots.cell
),

sqlbayes_changes as (
    select
        {{ keys }}, {{ sqlbayes._for_classes(classes, 'sum(part@) as change@') }},
        {{ sqlbayes._cast(0, 'double') }} as noise
    from sqlbayes_parts
    group by {{ keys }}
),
{% endmacro %}
