{% set stage = request().stage %}
{% set plan, held_out = ref('plan'), ref('held_out_rows') %}
{% set trial, final, counted = ref('trial_' ~ stage), ref('final_' ~ stage), ref('final_fit') %}
{% if execute %}
    {% set boosting = describe_boosting(final) %}
    {# A boosted model's importances are points, and the summary's are mutual information. #}
    {% set described = dict(describe_model(counted if boosting.boosted else final), **boosting) %}
{{ keep_document('summary', dict(
    dict(read_document(plan), **request().reading),
    data=request().where,
    boost_limit=request().boost_limit,
    stamp=model_stamp(final),
    held_out=held_out_figures(trial, held_out, described.classes),
    **described
)) }}
{% endif %}
