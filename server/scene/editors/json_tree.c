#include "scene/editors/json_tree.h"

#include <assert.h>
#include <math.h>

json_t *tree_number(double number)
{
    bool is_whole = number == floor(number) && fabs(number) < 0x1p53;
    return is_whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *tree_value(Value value)
{
    return value.type == VALUE_NUMBER    ? tree_number(value.number)
           : value.type == VALUE_BOOLEAN ? json_boolean(value.boolean)
                                         : json_string(value.text);
}

json_t *tree_words(const char *const *words)
{
    json_t *list = json_array();
    for (; *words; words++) {
        json_array_append_new(list, json_string(*words));
    }
    return list;
}

void tree_print(json_t *tree, FILE *file)
{
    assert(tree);
    json_dumpf(tree, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', file);
    json_decref(tree);
}
