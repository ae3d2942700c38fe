// The move orders that every scene has on offer.

#pragma once

#include <stdio.h>

#include "scene/order_entry.h"

typedef void OrdersWriter(OrderCatalogue orders, FILE *file);

// Lends their catalogue to the writer.
void builtin_orders_write(OrdersWriter *write, FILE *file);
