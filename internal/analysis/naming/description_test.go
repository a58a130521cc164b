package naming

import "testing"

func TestCallsItMarker(t *testing.T) {
	for text, want := range map[string]bool{
		"Soft-delete flag, 1 = deleted": true, "Has this record been deleted?": true, "是否删除 Y是 N否": true, "逻辑删除": true,
		"删除标志（0代表存在 2代表删除）": true, "削除フラグ": true, "삭제 여부": true, "Признак удаления": true,
		"Löschkennzeichen": true, "Indicador de exclusão lógica": true,
		"": false, "Delete": false, "是否可删除": false, "是否删除附件": false, "Number of delete files": false,
		"Whether the file is deleted": false, "Soft delete is enabled": false, "新規・更新・削除フラグ": false,
	} {
		if got := CallsItMarker("dr", text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
	if CallsItMarker("deleted_by", "Soft delete: who did it") {
		t.Error("a column for who did it is no marker")
	}
}

func TestMeaningOfZero(t *testing.T) {
	for text, want := range map[string]bool{
		"0：删除，1：正常": true, "1 = live, 0 = deleted": true, "是否删除 0是 1不是": true,
		"0：未删除，1：删除": false, "live 0, deleted 1": false, "0 means not deleted": false, "是否删除 0否 1是": false,
		"live=0, deleted=1. Set by the app": false, "正常0,删除1,默认为0": false,
	} {
		if got, _ := MeaningOfZero(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
