// A name or a team that is missing is stored as an empty one, which means the same to the world.

#include "storage/recorded.h"

#include "base/text.h"

static Drover__V1__RecordedJoin *write_join(const Input *input, Arena *arena)
{
    Drover__V1__RecordedJoin *join = ARENA_NEW(arena, Drover__V1__RecordedJoin, 1);
    drover__v1__recorded_join__init(join);
    join->name = (char *)input->join.name;
    join->team = (char *)input->join.team;
    join->identity = (char *)input->join.identity;
    join->is_bot = input->join.is_bot;
    return join;
}

Drover__V1__RecordedInput *recorded_write_input(const Input *input, Arena *arena)
{
    Drover__V1__RecordedInput *recorded = ARENA_NEW(arena, Drover__V1__RecordedInput, 1);
    drover__v1__recorded_input__init(recorded);
    recorded->player = input->player;
    switch (input->type) {
    case INPUT_JOIN:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_JOIN;
        recorded->join = write_join(input, arena);
        break;
    case INPUT_LEAVE:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_LEAVE;
        recorded->leave = true;
        break;
    case INPUT_STEER:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_STEER;
        recorded->steer = (uint8_t)input->steer.x | (uint32_t)(uint8_t)input->steer.y << 8;
        break;
    case INPUT_CALL:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_CALL;
        recorded->call = codec_write_call(&input->call, arena);
        recorded->reliable = input->call.reliable;
        break;
    case INPUT_CHAT:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_CHAT;
        recorded->chat = (char *)input->text;
        break;
    case INPUT_TEAM:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_TEAM;
        recorded->team = (char *)input->text;
        break;
    case INPUT_ACTION:
        recorded->body_case = DROVER__V1__RECORDED_INPUT__BODY_ACTION;
        recorded->action = (char *)input->action;
        recorded->subject = input->subject;
        break;
    }
    return recorded;
}

static bool read_join(const Drover__V1__RecordedJoin *join, Input *input)
{
    input->join.name = join->name[0] ? join->name : NULL;
    input->join.team = join->team[0] ? join->team : NULL;
    input->join.identity = join->identity[0] ? join->identity : NULL;
    input->join.is_bot = join->is_bot;
    return text_is_utf8_within(join->name, LIMIT_NAME_BYTES) &&
           text_is_utf8_within(join->team, LIMIT_NAME_BYTES) &&
           text_is_utf8_within(join->identity, LIMIT_IDENTITY_BYTES);
}

bool recorded_read_input(const Drover__V1__RecordedInput *recorded, Arena *arena, Input *input)
{
    *input = (Input){.player = recorded->player};
    switch (recorded->body_case) {
    case DROVER__V1__RECORDED_INPUT__BODY_JOIN:
        input->type = INPUT_JOIN;
        return read_join(recorded->join, input);
    case DROVER__V1__RECORDED_INPUT__BODY_LEAVE:
        input->type = INPUT_LEAVE;
        return true;
    case DROVER__V1__RECORDED_INPUT__BODY_STEER:
        input->type = INPUT_STEER;
        input->steer = (Steer){(int8_t)recorded->steer, (int8_t)(recorded->steer >> 8)};
        return true;
    case DROVER__V1__RECORDED_INPUT__BODY_CALL: {
        input->type = INPUT_CALL;
        bool is_sound = codec_read_call(recorded->call, arena, &input->call);
        input->call.reliable = recorded->reliable;
        return is_sound;
    }
    case DROVER__V1__RECORDED_INPUT__BODY_ACTION:
        input->type = INPUT_ACTION;
        input->action = recorded->action;
        input->subject = recorded->subject;
        return true;
    case DROVER__V1__RECORDED_INPUT__BODY_CHAT:
        input->type = INPUT_CHAT;
        input->text = recorded->chat;
        return text_is_utf8_within(input->text, LIMIT_TEXT_BYTES);
    case DROVER__V1__RECORDED_INPUT__BODY_TEAM:
        input->type = INPUT_TEAM;
        input->text = recorded->team;
        return text_is_utf8_within(input->text, LIMIT_NAME_BYTES);
    default:
        return false;
    }
}

Drover__V1__SourceFile **recorded_write_files(const Scene *scene, Arena *arena)
{
    Drover__V1__SourceFile **recorded =
        ARENA_NEW(arena, Drover__V1__SourceFile *, scene->file_count);
    for (uint32_t i = 0; i < scene->file_count; i++) {
        const SceneFile *file = scene->files[i];
        recorded[i] = ARENA_NEW(arena, Drover__V1__SourceFile, 1);
        drover__v1__source_file__init(recorded[i]);
        recorded[i]->path = (char *)file->path;
        recorded[i]->content = (ProtobufCBinaryData){file->size, (uint8_t *)file->bytes};
    }
    return recorded;
}

const SceneFile *recorded_read_files(Drover__V1__SourceFile *const *recorded, size_t count,
                                     Arena *arena)
{
    SceneFile *files = ARENA_NEW(arena, SceneFile, count);
    for (size_t i = 0; i < count; i++) {
        files[i] = (SceneFile){recorded[i]->path, (const char *)recorded[i]->content.data,
                               recorded[i]->content.len};
    }
    return files;
}
