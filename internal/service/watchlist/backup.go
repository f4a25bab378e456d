package watchlist

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
)

// maxUnpacked bounds the files of a backup that are read. Its snapshots are not.
const maxUnpacked = 100 << 20

// maxWatchBytes bounds the file of one watch or tag.
const maxWatchBytes = 1 << 20

// backup is changedetection.io's data.
type backup struct {
	Settings struct {
		Headers  map[string]string `json:"headers"`
		Requests struct {
			Interval interval `json:"time_between_check"`
		} `json:"requests"`
		Application struct {
			AllPaused     bool                     `json:"all_paused"`
			AllMuted      bool                     `json:"all_muted"`
			Fetcher       string                   `json:"fetch_backend"`
			Ignore        []string                 `json:"global_ignore_text"`
			Exclude       []string                 `json:"global_subtractive_selectors"`
			Notifications []string                 `json:"notification_urls"`
			Tags          map[string]detectedWatch `json:"tags"`
		} `json:"application"`
	} `json:"settings"`
	Watching map[string]detectedWatch `json:"watching"`

	// These are from files of their own, as its later releases have them.
	watches []detectedWatch
	tags    map[string]detectedWatch
}

func (b *backup) addSettings(data []byte) error {
	if err := json.Unmarshal(data, b); err != nil {
		return jsonError(err)
	}
	return nil
}

func (l *list) readBackup(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errors.New("the zip archive is damaged or cut short")
	}
	wanted := []string{"changedetection.json", "url-watches.json", "watch.json", "tag.json"}
	isUnwanted := func(f *zip.File) bool { return !slices.Contains(wanted, path.Base(f.Name)) }
	files := slices.DeleteFunc(archive.File, isUnwanted)
	// The zip reader fails a file that is longer than it says.
	var size uint64
	for _, f := range files {
		size += min(f.UncompressedSize64, maxUnpacked+1)
	}
	switch {
	case len(files) == 0:
		return errors.New("the zip archive is no backup of changedetection.io")
	case size > maxUnpacked:
		return fmt.Errorf("the zip archive unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	}
	b := backup{tags: map[string]detectedWatch{}}
	for _, f := range files {
		if err := b.addFile(f); err != nil {
			return fmt.Errorf("%s in the zip archive cannot be read: %w", path.Base(f.Name), err)
		}
	}
	return l.addBackup(&b)
}

func (b *backup) addFile(f *zip.File) error {
	name := path.Base(f.Name)
	isSettings := name != "watch.json" && name != "tag.json"
	if !isSettings && f.UncompressedSize64 > maxWatchBytes {
		return errors.New("it unpacks to more than the limit of 1 MiB")
	}
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	if isSettings {
		return b.addSettings(data)
	}
	var w detectedWatch
	if err := json.Unmarshal(data, &w); err != nil {
		return jsonError(err)
	}
	if name == "tag.json" {
		b.tags[path.Base(path.Dir(f.Name))] = w
		return nil
	}
	if len(b.watches) == maxWatches {
		return errTooMany
	}
	b.watches = append(b.watches, w)
	return nil
}

func (l *list) addBackup(b *backup) error {
	watches := b.watches
	if len(watches) == 0 {
		for _, id := range slices.Sorted(maps.Keys(b.Watching)) {
			watches = append(watches, b.Watching[id])
		}
	}
	for _, detected := range watches {
		if err := l.add(b.convert(detected)); err != nil {
			return err
		}
	}
	return nil
}
