{# The scorecard, which several charts read. #}
{{ sqlbayes.scorecard(ref('described')) }}
