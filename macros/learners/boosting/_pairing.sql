{# Finds each path's pairs, and adds them to the tables of the `run`. Returns the model with the pairs of all paths. #}
{% macro _add_pairs(job, run) %}
    {% set scratch, model = job.scratch, job.model %}
    {% set strengths, ranked = sqlbayes._strengths(job, run, best=false), [] %}
    {% for feature in model.features if feature.cell in ['category', 'bin'] %}
        {% do ranked.append(dict(feature, rank=-strengths.get(feature.index, 0) + feature.index * 1e-13)) %}
    {% endfor %}
    {% set sides = (ranked | sort(attribute='rank'))[:job.method.paired_features] | sort(attribute='index') %}
    {% set parts, taken, candidates = sqlbayes._coarse_parts(job, sides), model.features | map(attribute='name') | list, [] %}
    {% for first in sides if first.name in parts %}
        {% for second in sides if second.index > first.index and second.name in parts %}
            {% set name = first.name ~ ' × ' ~ second.name %}
            {% do taken.append(name ~ ' (' ~ candidates | length ~ ')' if name in taken else name) %}
            {% do candidates.append({'name': taken[-1], 'first': first.name, 'second': second.name}) %}
        {% endfor %}
    {% endfor %}

    {% set pairs, wanted, room = [], [], {} %}
    {% for path, number in (sqlbayes._ranked_pairs(job, run, sqlbayes._with_pairs(model, candidates, parts)) if candidates and job.spare_room > 0 else []) %}
        {% set pair, own = candidates[number], room.setdefault(path, {'pairs': job.pairs, 'cells': job.spare_room}) %}
        {% set size = parts[pair.first].labels | length * parts[pair.second].labels | length * job.segments %}
        {% if own.pairs and size <= own.cells %}
            {% do own.update({'pairs': own.pairs - 1, 'cells': own.cells - size}) %}
            {% do pairs.extend([] if pair in pairs else [pair]) %}
            {% do wanted.append((model.features | length + pairs.index(pair) + 1) * job.paths + path) %}
        {% endif %}
    {% endfor %}
    {% set paired = sqlbayes._with_pairs(model, pairs, parts) %}
    {% if pairs %}
        {% do sqlbayes._store(scratch.pairs, sqlbayes._learned_cells(job, paired, 'slot * ' ~ job.paths ~ ' + path in (' ~ wanted | join(', ') ~ ')')) %}
        {% do sqlbayes._append(scratch.dictionary, 'select * from ' ~ scratch.pairs) %}
        {% do sqlbayes._append(scratch.cells, sqlbayes._row_cells(job, paired, scratch.pairs)) %}
        {% do sqlbayes._append(scratch.knots, sqlbayes._knots(job, paired, scratch.pairs)) %}
    {% endif %}
    {% do return(paired) %}
{% endmacro %}


{# (path, the pair's number from 0) for the pairs of the `model` whose correction would gain enough, best first. #}
{% macro _ranked_pairs(job, run, model) %}
    {% set scratch = job.scratch %}
    {% set wanted = 30000000 // (model.pairs | length * job.copies * job.free.classes | length) %}
    {% set cells = sqlbayes._row_cells(job, model, scratch.pairs, sqlbayes._subsample(job.rows, wanted, 'source.') ~ ' > 0') %}
    {% do sqlbayes._store(scratch.pairs, sqlbayes._learned_cells(job, model)) %}
    {% do sqlbayes._store(scratch.pair_knots, sqlbayes._knots(job, model, scratch.pairs)) %}
    {% set query %}{% call sqlbayes._query('pairs') %}
{{ sqlbayes._corrections(
    job, run.tables.state, sqlbayes._number(run.step), '(' ~ sqlbayes._hide_newlines(cells) ~ ')', scratch.pair_knots,
    factor=sqlbayes._subsample(job.rows, wanted),
) }}
select path, slot, floor(ln(sum(gain)) * 1e8) as merit
from (
    select term, {{ sqlbayes._all_classes(job.free, 'max(gain@)') }} as gain from sqlbayes_levels group by {{ (['term'] + job.by_class) | join(', ') }}
) as levels
inner join {{ scratch.pairs }} as cells on cells.cell = levels.term
group by path, slot
having sum(gain) > {{ job.method.least_gain }}
    {% endcall %}{% endset %}
    {% set ranked = [] %}
    {% for path, slot, merit in run_query(query ~ ' order by 3 desc, 2, 1').rows %}
        {% do ranked.append((path | int, slot | int - model.features | length - 1)) %}
    {% endfor %}
    {% do return(ranked) %}
{% endmacro %}


{# The parts (see features/pairs.sql) of those `features` that have several: bins of about equal weight, or the commonest values. #}
{% macro _coarse_parts(job, features) %}
    {% set model, method = job.model, job.method %}
    {% set query %}{% call sqlbayes._query('parts') %}
sqlbayes_codes as (
    select slot, category, code as x, n, sum(n) over (partition by slot) as whole
    from {{ job.scratch.dictionary }}
    where path = 0 and n > 0 and slot in ({{ features | map(attribute='index') | join(', ') }}){{ " and segment = 'all'" if model.scope }}
),

sqlbayes_cuts as (
    {{ sqlbayes._quantile_edges('(select * from sqlbayes_codes where x >= 0) as bins', ['slot'], method.bin_parts) }}
),

sqlbayes_edges as (
    select {{ sqlbayes._slot_of(features) }} as slot, value, row_number() over (partition by feature order by value) as edge
    from {{ sqlbayes._stored_edges(model.table) }}
),

select cuts.slot, cuts.edge as place, ':' || {{ sqlbayes._text_of('value', 'double') }} as label
from sqlbayes_cuts as cuts
inner join sqlbayes_edges as edges {{ sqlbayes._on('edges', 'cuts', ['slot', 'edge']) }}
union all
select slot, place, ':' || category
from (
    select slot, category, row_number() over (partition by slot order by floor(ln(1 + n) * 1e6) desc, {{ sqlbayes._byte_order('category') }}) as place
    from sqlbayes_codes
    where category <> {{ sqlbayes._literal(sqlbayes._missing_code()) }}
) as ranked
where place <= {{ method.category_parts }}
    {% endcall %}{% endset %}
    {% set found, parts = {}, {} %}
    {% for slot, place, label in run_query(query ~ ' order by 1, 2').rows %}
        {% do found.setdefault(slot | int, []).append({'place': place | int, 'label': label[1:]}) %}
    {% endfor %}
    {% for feature in features %}
        {% set texts, labels = found.get(feature.index, []) | map(attribute='label') | list, [] %}
        {% if feature.cell == 'bin' and (texts or feature.missing) %}
            {% for lower in [none] + texts %}
                {% do labels.append(('(-inf' if lower is none else '[' ~ lower) ~ ', ' ~ (texts + ['inf'])[loop.index0] ~ ')') %}
            {% endfor %}
            {% set cuts = found.get(feature.index, []) | map(attribute='place') | list %}
            {% do parts.update({feature.name: {'cuts': cuts, 'labels': labels + [sqlbayes._missing_code()]}}) %}
        {% elif feature.cell == 'category' and texts | length > (0 if feature.missing else 1) %}
            {% do parts.update({feature.name: {'values': texts, 'labels': texts + ['(other)', sqlbayes._missing_code()]}}) %}
        {% endif %}
    {% endfor %}
    {% do return(parts) %}
{% endmacro %}
