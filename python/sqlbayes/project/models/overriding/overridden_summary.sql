{# The new model reads files as the old one did. The held-out figures were measured on other points, and are dropped. #}
{% set overridden = ref('overridden') %}
{% if execute %}
    {% set original, stored = model_table(), find_table([request().summary]) %}
    {% set summary = read_document(stored) if stored else {} %}
    {% set stamp = model_stamp(overridden) if summary.get('stamp') == model_stamp(original) else none %}
    {% set cutoffs = sqlbayes.fetch('select count(*) as n from ' ~ overridden ~ " where kind = 'cutoff'")[0].n %}
    {% do send('promises', {
        'before': sqlbayes.describe(original).constraints,
        'after': sqlbayes.describe(overridden).constraints,
        'has_cutoffs': cutoffs > 0,
    }) %}
{{ keep_document('summary', dict(summary, stamp=stamp, held_out=none, split=none)) }}
{% endif %}
