#include "model/social.h"

#include <string.h>

const char *const FEATURE_NAMES[FEATURE_COUNT] = {
    [FEATURE_ROSTER] = "roster", [FEATURE_CHAT] = "chat",       [FEATURE_TEAM] = "team",
    [FEATURE_VOTE] = "vote",     [FEATURE_WIDGETS] = "widgets", [FEATURE_ART] = "art",
};

FeatureSet features_read(char *const *names, size_t count)
{
    FeatureSet features = 0;
    for (size_t i = 0; i < count; i++) {
        for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
            features |= strcmp(names[i], FEATURE_NAMES[feature]) == 0 ? FEATURE_BIT(feature) : 0;
        }
    }
    return features;
}

size_t features_spell(FeatureSet features, char *names[FEATURE_COUNT])
{
    size_t count = 0;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (features & FEATURE_BIT(feature)) {
            names[count++] = (char *)FEATURE_NAMES[feature];
        }
    }
    return count;
}
