{{ sqlbayes.tune(ref('trial_fit'), ref('training_rows')) }}
