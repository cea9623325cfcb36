{#
    What a column's name says of it, whatever its case and the order of its words:

    'id'       it names a person or a thing       'code'    it is a label, though it may be written in digits
    'serial'   it is a number that was issued     'maybe'   it could be one, or a measure, as `num_views` is
    none       nothing, or that it is a measure
#}
{% macro _name_sense(name) %}
    {% set parted = modules.re.sub('(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})', ' ', name) %}
    {% set words = modules.re.findall('[^\\W\\d_]+', parted | lower) %}
    {% set measures = 'of per count total sum mean avg length size amount score rate age days'.split() %}
    {% set is_measure = words | select('in', measures) | list %}
    {# Words that only happen to end as an id's name does. #}
    {% set innocent = '.*(paid|[lr]aid|said|valid|solid|[qf]l?uid|[^a]oid|acid|lipid|[ar]apid|humid|hybrid|covid'
        ~ '|madrid|pyramid|rigid|orchid|morbid|turbid|[mnx]bid|monkey|donkey|turkey|hockey|jockey|whiskey)'
        ~ '|grid|arid|(en|de)code' %}
    {% set patterns = {
        'id': 'id|uuid|guid|key|identifi(er|ant|cador|catore)|kennung|.{3,}(id|key)',
        'code': 'code|zip|plz|cep|sku|cod|c[oó]digo|codice|kod|kode|код|.{3,}code|.*(コード|代码|코드)',
        'serial': 'number|num|no|nr|nbr|nro|ref|phone|serial|n[uú]m[eé]ro|numer|номер|.{3,}(nr|number)'
            ~ '|(acc(oun)?t|cust(omer)?|policy|order|invoice|loan|member|case|claim)(no|num|ref)'
            ~ '|.*(nummer|编号|編號|番号|번호)',
        'maybe': '(id|nr|num|cod).{3,}|.{3,}(no|num|ref)',
    } %}
    {% for sense, pattern in patterns.items() %}
        {% for word in words if modules.re.fullmatch(pattern, word) and not modules.re.fullmatch(innocent, word) %}
            {% set is_last = word == words[-1] %}
            {% if not is_measure or (is_last and 'of' not in words and 'per' not in words) %}
                {% do return('maybe' if word in ['number', 'num', 'no', 'ref', 'phone'] and not is_last else sense) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro _is_named_like_id(name) %}
    {% do return(sqlbayes._name_sense(name) in ['id', 'serial']) %}
{% endmacro %}
