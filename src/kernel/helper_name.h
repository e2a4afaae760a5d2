/* The names of the BPF helpers. */
#pragma once

/* Returns NULL for an id that our headers lack. */
const char *helper_name(int id);
