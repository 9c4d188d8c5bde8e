STRING = 'ession prompts *Following Baker et alhanded2019)rect \\"Clayton names. (2'
