{{ sqlbayes.versions(ref('penguin_registry')) }}
