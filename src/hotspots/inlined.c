#include "hotspots/inlined.h"

#include "base/log.h"

int inlined_lines_update(struct inlined_lines *lines, const struct code_map *code,
			 const struct ids *wanted, struct error *err)
{
	const struct object_source *source = &lines->source;
	struct error mismatch = {};
	bool any_matches = false;

	if (!source->path)
		return 0;
	while (lines->images.len < code->images.len) {
		const struct image *image = &code->images.at[lines->images.len];
		const struct inlined_call ***calls = vec_add(&lines->images);

		if ((wanted && !ids_contain(wanted, image->prog_id)) ||
		    !object_source_has_func(source, image->name))
			continue;
		*calls = (const struct inlined_call **)xcalloc(image->lines.len, sizeof(**calls));
		if (object_source_match(source, image, *calls, &mismatch))
			free((void *)take_ptr(*calls));
	}
	vec_each(calls, &lines->images)
		any_matches |= *calls != NULL;
	if (any_matches && *mismatch.message)
		log_warning("%s; that program's inlined functions are not shown", mismatch.message);
	if (any_matches)
		return 0;
	if (*mismatch.message)
		*err = mismatch;
	else
		error_describe(err, false, 0, "%s is not the object of any program to be sampled",
			       source->path);
	return hint(err, -ESTALE, "give the object that was loaded, or leave out 'object'");
}

const struct inlined_call *inlined_lines_at(const struct inlined_lines *lines, uint32_t image,
					    uint32_t line)
{
	return image < lines->images.len && lines->images.at[image] && line != NONE ?
		       lines->images.at[image][line] :
		       NULL;
}

void inlined_lines_close(struct inlined_lines *lines)
{
	vec_each(calls, &lines->images)
		free((void *)*calls);
	vec_done(&lines->images);
	object_source_close(&lines->source);
}
