#include "replay/destination.h"

ls_result ls_destination_take(const ls_destination *destination, ls_writer *bytes, ls_error *error)
{
    const ls_span ready = ls_span_of(bytes);
    if (!ready.size || (!destination->file && !destination->sink.write)) return LS_OK;
    ls_writer_empty(bytes);
    if (destination->file) return ls_file_write(destination->file, ready.bytes, ready.size, error);
    const ls_result result = destination->sink.write(destination->sink.context, ready.bytes, ready.size);
    return result == LS_OK ? LS_OK : LS_FAIL(error, result, "the sink failed: %s", ls_result_text(result));
}
