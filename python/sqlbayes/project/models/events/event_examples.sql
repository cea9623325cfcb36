{{ asked_examples() if execute }}
